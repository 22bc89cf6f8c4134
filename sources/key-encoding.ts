/** For listings and events. A space arrives as "+", and a plus as "%2B". */
export const decodeKey = (key: string): string => decodeURIComponent(key.replaceAll('+', ' '));
