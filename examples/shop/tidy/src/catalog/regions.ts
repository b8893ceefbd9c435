export const SHIPS_TO = ['de', 'fr', 'nl'];
