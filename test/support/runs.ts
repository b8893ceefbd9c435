/** Returns how many cases a property tries: all of them in `test:soak`, and a tenth in `npm test`. */
export const runsOf = (count) => (import.meta.env.MODE === 'soak' ? count : Math.ceil(count / 10));
