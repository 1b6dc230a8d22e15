// Keeps what the form shows across a reload, in this tab alone.

class Draft {
  constructor(key) {
    this.key = key;
  }

  // A browser may deny the storage, or find it full. Writing goes on without it.
  store(action) {
    try {
      return action(sessionStorage);
    } catch {}
  }

  // `isInDoubt` says that this was posted, and that nothing has told whether it was taken.
  save(shown, isInDoubt) {
    // If the new draft does not fit, an older one must not come back in its place.
    this.forget();
    this.store((storage) => storage.setItem(this.key, JSON.stringify({ shown, isInDoubt })));
  }

  forget() {
    this.store((storage) => storage.removeItem(this.key));
  }

  load() {
    return this.store((storage) => JSON.parse(storage.getItem(this.key))) ?? {};
  }
}
