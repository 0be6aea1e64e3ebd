// A question format is one module, listed here. Its default export has:
//
//   body(question, controls)   draws the question; see below
//   pictures(question)         the pictures that it shows, for their credits
//   liked(question)            those that its answer puts in the respondent's portrait
//   preload(question, stage)   optional: fetches its pictures while an earlier question is on the stage
//
// `controls` has the translator `t`, `chosen()` for the ids now chosen, `edit(ids)` for a choice that may still change,
// and `submit(ids)` to answer and go on.
//
// `body` returns the `heading`, the `content` for the stage and its `buttons`, one for each option. It may add an
// `instruction`, a `figure` to go above the heading, a `confirm` button, `layOut(stage)`, which returns the number of
// columns, and `update()`.
import likeAny from "./like-any.js";
import pickOne from "./pick-one.js";
import rate from "./rate.js";
import text from "./text.js";

const FORMATS = { "like-any": likeAny, "pick-one": pickOne, rate, text };

export const formatOf = (question) => FORMATS[question.format];
