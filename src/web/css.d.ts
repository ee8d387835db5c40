/** The bundler gathers the style sheets that a page imports into one file. */
declare module '*.css' {}
