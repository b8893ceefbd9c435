/** These are the modes that an entry of git's index can have. */
export const MODES = { file: '100644', executable: '100755', link: '120000', submodule: '160000' };
