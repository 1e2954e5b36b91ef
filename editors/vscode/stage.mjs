// Usage: node stage.mjs FOLDER VERSION TARGET. Writes the parts of a .vsix that are made and not copied, and adds the
// licences of the bundled packages to the notices there. Plain JavaScript, so that Node 18 can run it.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [stage, version, target] = process.argv.slice(2);
const source = fileURLToPath(new URL(".", import.meta.url));
/** @type {(file: string) => Record<string, any>} */
const read = (file) => JSON.parse(readFileSync(join(source, file), "utf8"));

await build({
  absWorkingDir: source,
  entryPoints: ["src/extension.ts"],
  outfile: join(stage, "extension/extension.js"),
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  logLevel: "warning",
});

// By the lockfile and not by the bundle's inputs, since a package may come with its own dependencies bundled.
for (const [folder, { dev, version }] of Object.entries(read("package-lock.json").packages)) {
  if (folder === "" || dev) continue;
  const files = readdirSync(join(source, folder)).filter((name) => /^(licen[cs]e|thirdpartynotices)/i.test(name));
  if (files.length === 0) throw new Error(`${folder} has no licence file`);
  const { name } = read(join(folder, "package.json"));
  const texts = files.map((file) => readFileSync(join(source, folder, file), "utf8").trim());
  const heading = `${"=".repeat(80)}\n${name} ${version}\n${"=".repeat(80)}`;
  appendFileSync(join(stage, "extension/THIRD-PARTY-NOTICES"), `\n${[heading, ...texts].join("\n\n")}\n`);
}

const { dependencies: _bundled, devDependencies: _tools, ...manifest } = read("package.json");
writeFileSync(join(stage, "extension/package.json"), JSON.stringify({ ...manifest, version }, null, 2));

writeFileSync(
  join(stage, "extension.vsixmanifest"),
  `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}" TargetPlatform="${target}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description xml:space="preserve">${manifest.description}</Description>
    <Categories>${manifest.categories}</Categories>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${manifest.extensionKind}"/>
    </Properties>
    <License>extension/LICENSE</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.License" Path="extension/LICENSE" Addressable="true"/>
  </Assets>
</PackageManifest>
`,
);

writeFileSync(
  join(stage, "[Content_Types].xml"),
  `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".svg" ContentType="image/svg+xml"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
  <Override PartName="/extension/LICENSE" ContentType="text/plain"/>
  <Override PartName="/extension/THIRD-PARTY-NOTICES" ContentType="text/plain"/>
  <Override PartName="/extension/bin/stet" ContentType="application/octet-stream"/>
</Types>
`,
);
