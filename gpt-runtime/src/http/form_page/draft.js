// Keeps what was written across a reload, in this tab alone. Controls are numbered as they are made,
// so the same steps on the same form come to the same page.

class Draft {
  steps = [];

  constructor(key) {
    this.key = key;
  }

  // A browser may deny the storage, or find it full. Writing goes on without it.
  store(action) {
    try {
      return action(sessionStorage);
    } catch {}
  }

  record({ id, type, checked, value }) {
    if (type !== "button" && this.steps.at(-1)?.[0] === id && type !== "select-one") this.steps.pop();
    this.steps.push([id, type === "checkbox" ? checked : value]);
    this.store((storage) => storage.setItem(this.key, JSON.stringify(this.steps)));
  }

  forget() {
    this.store((storage) => storage.removeItem(this.key));
  }

  restore() {
    for (const [id, value] of this.store((storage) => JSON.parse(storage.getItem(this.key))) ?? []) {
      const control = document.getElementById(id);
      if (!control) return;
      if (control.type === "button") {
        control.click();
      } else {
        control[control.type === "checkbox" ? "checked" : "value"] = value;
        control.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
  }
}
