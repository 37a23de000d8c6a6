// Arithmetic in decimals, so that 0.1 + 0.2 is 0.3 and a long number keeps its last digits.

import { Decimal } from "decimal.js";

import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import { ExactNumber, fitsDouble, isOversized, MAX_DIGITS, type Numeric, readNumber } from "./exact-number";

const Exact = Decimal.clone({ precision: 2 * MAX_DIGITS });
/** A quotient may have endless digits, so it is cut at this many more than the dividend has. */
const QUOTIENT_DIGITS = 20;
const Quotient = Decimal.clone();

function divisor(number: Decimal): Decimal {
  if (number.isZero()) throw new Refusal("invalid_input", msg("division_by_zero", "Can't divide by zero."));
  return number;
}

/** By JMESPath's names. `Div` is `//`, and `Star` is `*`. */
const OPERATORS = {
  Plus: (a, b) => a.plus(b),
  Minus: (a, b) => a.minus(b),
  Multiply: (a, b) => a.times(b),
  Star: (a, b) => a.times(b),
  Divide: (a, b) => Quotient.set({ precision: a.precision(true) + QUOTIENT_DIGITS }).div(a, divisor(b)),
  Div: (a, b) => a.dividedBy(divisor(b)).floor(),
  Modulo: (a, b) => a.modulo(divisor(b)),
  abs: (a) => a.abs(),
  ceil: (a) => a.ceil(),
  floor: (a) => a.floor(),
} satisfies Record<string, (a: Decimal, b: Decimal) => Decimal>;

export type Operator = keyof typeof OPERATORS;

/** Applies an operator to its one operand, or to several from left to right. */
export function calculate(operator: Operator, operands: Numeric[]): Numeric {
  const [first, ...others] = operands.map((operand) => new Exact(String(operand)));
  const apply: (a: Decimal, b: Decimal) => Decimal = OPERATORS[operator];
  const result =
    others.length > 0 ? others.reduce((a, b) => apply(a, b), first!) : apply(first!, new Exact(0));
  if (!result.isFinite() || isOversized(new ExactNumber(result.toString())))
    throw new Refusal(
      "invalid_input",
      msg("result_too_many_digits", "The result has more than the limit of {max} digits.", {
        max: MAX_DIGITS,
      }),
    );
  const exact = readNumber(result.toFixed());
  // Dividing doubles, or using an already rounded operand, gives a double: further digits would be meaningless.
  const isRounded = (operand: Decimal) => !operand.isInteger() && operand.precision() > 15;
  const mayRound =
    operands.every(fitsDouble) && (operator === "Divide" || [first!, ...others].some(isRounded));
  return mayRound && !result.isInteger() && result.e > -300 ? result.toNumber() : exact;
}
