// The link, and embedding in other sites.
import { can, get, patch } from "../kit/api.js";
import { card, h, next } from "../kit/dom.js";
import { copyable, form, listed, text } from "../kit/forms.js";
import { path, quizLink, quizPlace } from "../kit/places.js";

export default async function sharePage({ name, live_version, closed_by }) {
  const call = path`quizzes/${name}/fieldwork`;
  let settings = await get(call);
  const { allowed_origins, participant_ids, participant_parameter } = settings;
  const snippet = `<script type="module" src="${location.origin}/static/quiz/pictrait-quiz.js"></script>\n<pictrait-quiz quiz="${name}"></pictrait-quiz>`;
  const sites = text("Sites that may embed it", { name: "sites", value: allowed_origins.join("\n"), placeholder: "https://example.org", rows: 2, readonly: !can("researcher") },
    "One on each line, or * for any site. On any other site the quiz does not load.");

  async function save({ sites }) {
    settings = await patch(call, { fieldwork: { allowed_origins: listed(sites) }, update_mask: ["allowed_origins"], expected: settings });
    return settings.allowed_origins.length ? `Saved. It may be embedded in: ${settings.allowed_origins.join(", ")}` : "Saved. No other site may embed it.";
  }

  return [
    !live_version && h("p.notice", "Neither the link nor the embedded quiz works until you ", h("a", { href: quizPlace(name, "publish") }, "publish a version"), "."),
    closed_by && h("p.notice", "The quiz is closed. No one can start until you change its ", h("a", { href: quizPlace(name, "fieldwork") }, "fieldwork settings"), "."),
    card("Send a link",
      copyable("Quiz link", quizLink(name)),
      participant_ids !== "off" && h("p.small", "Add each person’s id to it: ", h("code", `?${participant_parameter}=ID`))),
    card("Embed it in your site",
      can("researcher") ? form("Save the sites", save, sites) : sites,
      copyable("Code to paste into your page", snippet)),
    h("div.actions", next(quizPlace(name, "results"), "See the results")),
  ];
}
