/** This is apart from the code that reads the file, which loads a parser and a schema library. */
export const SETTINGS_FILE = 'tend.config.yml';
