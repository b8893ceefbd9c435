// Tells the commands in a guide's code from what surrounds them.

/** An abbreviated `show` is expanded, because the engine asks for approval of a command that it does not recognise. */
export const SHORT_SHOW = /^\s*sho?\s+(?=\S)/;
export const STARTS_CONFIG = /^\s*conf(ig(ure)?)?( t(erm(inal)?)?| exclusive)?\s*$/;
export const WRAPS_CONFIG = /^\s*(commit|end|exit|root|write( memory)?|copy run.*)\s*$/;
export const PROMPT = /^[\w/:.-]+(\([\w-]+\))?[#>] ?/;
