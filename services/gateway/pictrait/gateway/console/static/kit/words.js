// Numbers, times and the API's terms as people read them.

export const number = (value) => value.toLocaleString("en");
export const decimal = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, ""));
export const percent = (share) => `${Math.round(share * 100)}%`;
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const people = (value) => count(value, "person", "people");
export const when = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
export const spelled = (term) => term.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());

export function duration(seconds) {
  if (seconds == null) return "–";
  return seconds < 90 ? `${seconds.toFixed(seconds < 10 ? 1 : 0)} s` : `${Math.round(seconds / 60)} min`;
}

export const FORMATS = { "like-any": "Tap all that you like", "pick-one": "Pick one", rate: "Rate each picture" };
