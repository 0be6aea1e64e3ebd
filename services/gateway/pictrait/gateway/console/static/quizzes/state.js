// Whether a quiz takes new people, as a badge.
import { get } from "../kit/api.js";
import { badge } from "../kit/dom.js";
import { path } from "../kit/places.js";

/** By `closed_by`. */
export const CLOSED = {
  unpublished: "Not published",
  hand: "Closed",
  time: "Closed: its time is up",
  quota: "Closed: the quota is full",
};

export function stateBadge({ live_version, closed_by }) {
  if (!live_version) return badge(CLOSED.unpublished);
  return closed_by ? badge(CLOSED[closed_by]) : badge(`Version ${live_version} is live`, "good");
}

/** Brings the badge beside a quiz's name up to date, if the page has one. */
export async function refreshStateBadge(quiz) {
  const place = document.querySelector(".quiz-state");
  place?.replaceChildren(stateBadge(await get(path`quizzes/${quiz}/versions`)));
}
