// @ts-check
// Safari has <dialog> only from 15.4. Before that, one is an unknown element, which `forms.css` lays out.

Object.assign(HTMLUnknownElement.prototype, {
  /** @this {HTMLElement} */
  showModal() {
    this.setAttribute("open", "");
    this.setAttribute("role", "dialog");
    this.classList.add("makeshift");
    this.querySelector("button")?.focus();
  },
  /** @this {HTMLElement} */
  close() {
    this.removeAttribute("open");
  },
});
