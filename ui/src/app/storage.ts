// The browser's storage, which a frame and some privacy settings do not have.

export function recall(key: string): string {
  try {
    return localStorage.getItem(`tieout.${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`tieout.${key}`, value);
  } catch {
    // It lasts until the page is closed instead.
  }
}
