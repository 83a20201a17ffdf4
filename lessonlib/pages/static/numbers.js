// Reads a number as people type it. Gives {value}, or {problem} when it would have to guess.

const NOT_A_NUMBER = "That does not look like a number. Try a form such as 0.4, 2/5 or 4e-1.";
const UNIT_WORDS = {
  m: ["m", "metre", "meter"],
  cm: ["cm", "centimetre", "centimeter"],
  "m²": ["m2", "m^2", "square metre", "square meter"],
  s: ["s", "sec", "second"],
};

/** Digits with any separators, as a plain decimal. */
function plainDecimal(digits) {
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    const [joined, split] = [digits.replace(",", ""), digits.replace(",", ".")];
    return { problem: `That comma could mean ${joined} or ${split}. Please type one of those.` };
  }
  if (/^(\d+[.,]?\d*|[.,]\d+)$/.test(digits)) return { text: digits.replace(",", ".") };
  const grouped = digits.match(/^([1-9]\d{0,2}([ ,.'_])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/);
  if (!grouped) return { problem: NOT_A_NUMBER };
  return { text: `${grouped[1].replace(/\D/g, "")}.${grouped[3] ?? 0}` };
}

function signedNumber(text) {
  const parts = text.match(/^([+-]?) ?([\d.,'_ ]+?)(?: ?(?:e|[x×*·] ?10 ?(?:\^|\*\*)) ?([+-]?\d+))?$/);
  if (!parts) return { problem: NOT_A_NUMBER };
  const { text: digits, problem } = plainDecimal(parts[2]);
  return problem ? { problem } : { value: Number(`${parts[1]}${digits}e${parts[3] ?? 0}`) };
}

/** `unit` is the question's own; "%" means that a share is asked. */
export function readNumber(typed, unit) {
  let text = typed.replace(/(?<=\d)(?=[⁻⁰¹²³⁴-⁹])/, "^").replace(/(?<=\d)(?=[¼-¾⅐-⅞])/, " ");
  text = text.normalize("NFKC").toLowerCase();
  text = text.replace(/[−–—‐]/g, "-").replace(/⁄/g, "/").replace(/’/g, "'");
  text = text.replace(/\s+/g, " ").trim().replace(/^[=≈~] ?/, "");
  if (!text) return { problem: "Type a number first." };
  if (text.length > 100) return { problem: NOT_A_NUMBER };

  const [, number, suffix] = text.match(/^(.*?) ?((?!e ?[+-]?\d|x ?10)[a-z%].*)?$/);
  const parts = number.split("/").map((part) => signedNumber(part.trim()));
  const failed = parts.find((part) => part.problem);
  if (failed || parts.length > 2) return failed ?? { problem: NOT_A_NUMBER };

  const isPercent = /^(%|per ?cent)$/.test(suffix);
  const spellings = UNIT_WORDS[unit] ?? [unit.toLowerCase()];
  const singular = (word) => word.replace(/(?<=..)s$/, "");
  if (isPercent && unit !== "%") return { problem: "This asks for a number, not a percentage." };
  if (suffix && !isPercent && !spellings.map(singular).includes(singular(suffix))) {
    return { problem: unit && unit !== "%" ? `Please answer in ${unit}.` : NOT_A_NUMBER };
  }
  const value = parts[0].value / (parts[1]?.value ?? 1) / (isPercent ? 100 : 1);
  if (!Number.isFinite(value)) return { problem: NOT_A_NUMBER };
  if (unit === "%" && !isPercent && value > 1) {
    return { problem: `A share is at most 1. If you mean ${value}%, add the % sign.` };
  }
  return { value };
}
