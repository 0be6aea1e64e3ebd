// What a link holds if its platform did not fill it in. The server refuses the same pattern, in links.py.
const UNFILLED = /^(?!\{[0-9a-f-]{36}\}$)(\$?\{.*\}|\[.*\]|<.*>|%.*%|#.*#|%7B.*%7D|undefined|null)$/i;

/** What the page's address and the element's attributes say about the visit. `start` is for the call that starts. */
export function readLink(element, { participant_parameter, link_parameters = [], retakes }) {
  const query = new URLSearchParams(location.search);
  const attribute = (name) => element.getAttribute(name) ?? "";
  const id = (element.getAttribute("participant") ?? query.get(participant_parameter) ?? "").trim();
  const isUnfilled = UNFILLED.test(id);
  return {
    participant: isUnfilled ? "" : id,
    isUnfilled,
    retakes,
    start: {
      form: attribute("form"),
      group: attribute("group"),
      redirect_url: attribute("redirect"),
      link_parameters: Object.fromEntries(link_parameters.map((name) => [name, query.get(name) ?? ""])),
    },
  };
}
