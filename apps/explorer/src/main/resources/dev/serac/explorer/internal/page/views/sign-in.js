import { signIn, useToken } from "../app/api.js";
import { h } from "../ui/dom.js";
import { failureNote } from "../ui/slot.js";

/** `reason` says why the last token was refused, if there was one. */
export function signInPage(reason, onSignedIn) {
  const name = h("input", { autocomplete: "username", required: true });
  const secret = h("input", { type: "password", autocomplete: "current-password", required: true });
  const token = h("input", { type: "password", autocomplete: "off", required: true, pattern: "\\s*[!-~]+\\s*" });
  const problem = h("div", reason && failureNote({ message: reason, status: 401 }));

  const submit = (action) => async (event) => {
    event.preventDefault();
    try {
      await action();
      await onSignedIn();
    } catch (failure) {
      problem.replaceChildren(failureNote(failure));
    }
  };

  /** `serac access add` prints NAME:SECRET, which may be pasted whole. */
  function signInByName() {
    const principal = name.value.trim();
    const given = secret.value.trim();
    return signIn(principal, given.startsWith(`${principal}:`) ? given.slice(principal.length + 1) : given);
  }

  const element = h(
    "section.card.sign-in",
    h("h1", "Sign in"),
    h("p.muted", "You will see the tables that your grants cover."),
    problem,
    h(
      "form",
      { onsubmit: submit(signInByName) },
      h("label", "Principal", name),
      h("label", "Secret", secret),
      h("button.primary", "Sign in"),
    ),
    h(
      "details",
      h("summary", "Use a token from your identity provider"),
      h(
        "form",
        { onsubmit: submit(() => useToken(token.value.trim())) },
        h("label", "Token", token),
        h("button", "Use this token"),
      ),
    ),
  );
  return { element, opened: () => name.focus() };
}
