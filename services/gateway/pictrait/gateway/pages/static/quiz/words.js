import { gatewayUrl } from "./api.js";

const SHIPPED = ["es", "zh", "ar"];
// The server composes its text from stock sentences, which are translated one by one.
const BETWEEN_PHRASES = /(?<=\.) |(?<=,) (?=where people)/;

/** Returns `t(english, values)`, with `lang`, `dir` and `byModel`. Text that has no translation stays as it is. */
export async function translator(wanted, own) {
  const lang = wanted.toLowerCase().split(/[-_]/)[0];
  const shipped = SHIPPED.includes(lang)
    && await fetch(gatewayUrl(`words/${lang}.json`)).then((reply) => reply.json()).catch(() => null);
  const words = new Map(Object.entries({ ...shipped, ...own }));
  const byPhrase = (text) => text.split(BETWEEN_PHRASES).map((phrase) => words.get(phrase) ?? phrase).join(" ");
  const t = (text, values = {}) =>
    (words.get(text) ?? byPhrase(text).replace(/([。，]) /g, "$1")).replace(/{([a-z]+)}/g, (all, name) => values[name] ?? all);
  const used = shipped || (words.has("Next") && /^[a-z]{2,3}$/.test(lang)) ? lang : "en";
  return Object.assign(t, { lang: used, dir: /^(ar|fa|he|ur)$/.test(used) ? "rtl" : "ltr", byModel: !!shipped });
}
