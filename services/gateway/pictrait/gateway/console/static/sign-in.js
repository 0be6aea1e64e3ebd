import { signIn, signOutNotice } from "./kit/api.js";
import { h } from "./kit/dom.js";
import { field, form } from "./kit/forms.js";

export const signInPage = () =>
  h("section.welcome",
    h("div",
      h("p.eyebrow", "Console"),
      h("h1", "From a folder of photos to a ", h("em", "quiz"), " in the field"),
      h("p.lead", "Collect answers, build the quiz, see how well it works and put it on your site.")),
    h("div.card",
      h("h2", "Sign in"),
      signOutNotice && h("p.notice", signOutNotice),
      form("Sign in", ({ key }) => signIn(key),
        field("API key", { name: "key", type: "password", required: true, autocomplete: "current-password", pattern: "\\s*[!-~]+\\s*" },
          ["Ask whoever runs this server. If that is you, the first key is in the file ", h("code", "admin.key"), " in the server’s home folder."]))));
