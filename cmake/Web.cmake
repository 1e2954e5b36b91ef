# Bundles the web app into two scripts and a style sheet, with its typefaces inside.
set(web_source ${PROJECT_SOURCE_DIR}/web)
set(web_bundle ${PROJECT_BINARY_DIR}/web)
file(GLOB_RECURSE web_inputs CONFIGURE_DEPENDS ${web_source}/src/*)
add_custom_command(
  OUTPUT ${web_bundle}/app.js ${web_bundle}/worker.js ${web_bundle}/app.css
  COMMAND node ${web_source}/bundle.mjs ${web_bundle}
  DEPENDS ${web_inputs} ${web_source}/bundle.mjs ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Bundling the web app"
  VERBATIM)

stet_embed(web/index.html ${web_source}/index.html)
stet_embed(web/icon.svg ${web_source}/icon.svg)
stet_embed(web/app.js ${web_bundle}/app.js)
stet_embed(web/worker.js ${web_bundle}/worker.js)
stet_embed(web/app.css ${web_bundle}/app.css)
