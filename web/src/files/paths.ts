export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Only decides which page a file opens in first. */
export function looksLikeProse(path: string): boolean {
  return /\.(md|markdown|txt|text|rst|adoc|org|tex|typ)$/i.test(path);
}

export function looksBinary(path: string): boolean {
  return /\.(png|jpe?g|gif|webp|ico|woff2?|ttf|zip|gz|xz|mp[34]|wav|o|so|a|pyc|db)$/i.test(path);
}

export function needsConverting(path: string): boolean {
  return /\.(docx|odt|epub|pdf)$/i.test(path);
}

/** A name without an extension becomes a Markdown draft. */
export function withExtension(path: string): string {
  return /\.\d?[a-z][a-z\d]*$/i.test(path) || path.endsWith("/") ? path : `${path}.md`;
}

export function withSuffix(path: string, suffix: string): string {
  return path.replace(/(\.[^./]*)?$/, (extension) => suffix + extension);
}
