// What a researcher says of a table's numbers. The server's messages name these fields by their options.
import { listed, row, text } from "./forms.js";

export const declarationFields = () =>
  row(
    text(
      "Codes for a missing answer (--missing)",
      { name: "missing", rows: 2 },
      "Such as 997,999 or, for one column, mood=99. One a line.",
    ),
    text(
      "Range of real values (--range)",
      { name: "ranges", rows: 2 },
      "Such as 1:7 or, for one column, age=18:99. One a line.",
    ),
  );

/** From a form's values, the fields of a request. */
export const declarations = ({ missing, ranges }) => ({ missing: listed(missing), ranges: listed(ranges) });
