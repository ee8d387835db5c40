const ARTICLE_FOLDER = /^(?:docs?|documentation|guides?|manual|reference|tutorials?|help|kb|blog|articles?)$/i;

/** In such a folder, a name like `logout` or `delete-account` is more likely a subject than a command. */
export function isInArticleFolder(segments: string[]): boolean {
  return segments.slice(0, -1).some((segment) => ARTICLE_FOLDER.test(segment));
}
