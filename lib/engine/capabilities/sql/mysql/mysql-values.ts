// Writes a skill's values as MySQL literals, and reads MySQL's rows into the form that `Rows` describes.

import mysql, { type FieldPacket } from "mysql2";
import pg from "pg";

import { CallError } from "@/lib/engine/sandbox/channel";
import { isNumeric } from "@/lib/platform/json/exact-number";
import { type Json, stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import type { Rows } from "../statement";
import type { MysqlAnswer } from "./mysql-client";

const { BYTEA, DATE, FLOAT8, INT4, INT8, INTERVAL, JSON, NUMERIC, TEXT, TIMESTAMP, TIMESTAMPTZ } =
  pg.types.builtins;
const { Types } = mysql;

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const BYTES = /^\\x((?:[\da-f]{2})*)$/;
const ZONED_TIME = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const DURATION = /^(-?\d+) days (\d+) seconds (\d+) microseconds$/;
const BINARY_CHARSET = 63;
const SET_FLAG = 0x800;
const MAX_DECIMAL_DIGITS = 65;

/** `type` is a type's id, or for a list the ids of its items. A list is written in brackets. */
export function toLiteral(value: Json, type: Json | undefined): string {
  if (Array.isArray(value))
    return `(${value.map((item, index) => toLiteral(item, Array.isArray(type) ? type[index] : undefined)).join(", ")})`;
  if (value === null || typeof value === "boolean" || isNumeric(value)) return String(value);
  if (typeof value !== "string") return mysql.escape(stringifyJson(value));

  const read = (pattern: RegExp) => {
    const match = pattern.exec(value);
    if (match) return match;
    throw new CallError(
      "invalid_input",
      msg("mysql_value_unsupported", "MySQL does not support the value {value}.", {
        value: value.slice(0, 50),
      }),
      "22000",
    );
  };
  switch (type) {
    case INT4:
    case INT8:
    case NUMERIC:
      return withoutExponent(read(NUMBER)[0]);
    case FLOAT8:
      return read(NUMBER)[2] ? value : `${value}e0`;
    case BYTEA:
      return `X'${read(BYTES)[1]}'`;
    case TIMESTAMPTZ:
      return toSessionTime(read(ZONED_TIME));
    case INTERVAL:
      return toDuration(read(DURATION));
    default:
      return mysql.escape(value);
  }
}

/** MySQL reads a number with an exponent as a double, and would then round the whole sum that it is a part of. */
function withoutExponent(number: string): string {
  const [, sign, whole, fraction = "", exponent] = /^(-?)(\d+)(?:\.(\d+))?e(.+)$/i.exec(number) ?? [];
  if (!whole || Math.abs(Number(exponent)) > MAX_DECIMAL_DIGITS) return number;
  const places = fraction.length - Number(exponent);
  if (places <= 0) return sign + whole + fraction + "0".repeat(-places);
  const digits = (whole + fraction).padStart(places + 1, "0");
  return `${sign}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** MySQL's times have no zone, and are read in the session's. */
function toSessionTime([text, date, time, fraction = "", zone]: RegExpExecArray): string {
  const instant = new Date(`${date}T${time}${zone}`);
  if (Number.isNaN(instant.getTime()))
    throw new CallError(
      "invalid_input",
      msg("mysql_time_invalid", "{value} is not a valid time.", { value: text }),
      "22007",
    );
  const utc = `TIMESTAMP '${instant.toISOString().slice(0, 19).replace("T", " ")}${fraction}'`;
  // Outside these years CONVERT_TZ leaves a time as it is, so the zone's present offset is used.
  return instant.getUTCFullYear() > 1970 && instant.getUTCFullYear() < 2038
    ? `CONVERT_TZ(${utc}, '+00:00', @@session.time_zone)`
    : `TIMESTAMPADD(SECOND, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()), ${utc})`;
}

function toDuration([, days, seconds, microseconds]: RegExpExecArray): string {
  const total = (BigInt(days!) * 86_400n + BigInt(seconds!)) * 1_000_000n + BigInt(microseconds!);
  const size = total < 0n ? -total : total;
  const whole = size / 1_000_000n;
  const clock = [whole / 3600n, (whole / 60n) % 60n, whole % 60n].map((part) =>
    String(part).padStart(2, "0"),
  );
  return `'${total < 0n ? "-" : ""}${clock.join(":")}.${String(size % 1_000_000n).padStart(6, "0")}'`;
}

// oxfmt-ignore
const TYPE_IDS: Record<number, number> = {
  [Types.TINY]: INT4, [Types.SHORT]: INT4, [Types.INT24]: INT4, [Types.LONG]: INT4, [Types.YEAR]: INT4,
  [Types.LONGLONG]: INT8, [Types.DECIMAL]: NUMERIC, [Types.NEWDECIMAL]: NUMERIC, [Types.FLOAT]: FLOAT8,
  [Types.DOUBLE]: FLOAT8, [Types.DATE]: DATE, [Types.NEWDATE]: DATE, [Types.DATETIME]: TIMESTAMP,
  [Types.TIMESTAMP]: TIMESTAMP, [Types.TIME]: INTERVAL, [Types.JSON]: JSON,
};
const NUMBER_TYPES: number[] = [INT4, INT8, NUMERIC, FLOAT8];

function typeIdOf({ columnType, characterSet, extendedFormat }: FieldPacket): number {
  // MariaDB's JSON is a text with a mark.
  if (extendedFormat === "json") return JSON;
  return TYPE_IDS[columnType!] ?? (characterSet === BINARY_CHARSET ? BYTEA : TEXT);
}

function toText(bytes: Buffer | null, type: number): string | null {
  if (bytes === null) return null;
  if (type === (BYTEA as number)) return `\\x${bytes.toString("hex")}`;
  // A ZEROFILL column pads its numbers.
  return NUMBER_TYPES.includes(type) ? bytes.toString().replace(/^0+(?=\d)/, "") : bytes.toString();
}

export function toRows({ fields, rows, header }: MysqlAnswer, command: string): Rows {
  const types = fields.map(typeIdOf);
  // mysql2 reads the id as a signed number.
  const insertId = BigInt.asUintN(64, BigInt(header?.insertId ?? 0));
  return {
    fields: fields.map(({ name, columnType, table, flags }, index) => ({
      name,
      dataTypeID: types[index]!,
      mysql: { type: columnType!, table, isSet: (Number(flags) & SET_FLAG) !== 0 },
    })),
    rows: rows.map((row) => row.map((bytes, index) => toText(bytes, types[index]!))),
    rowCount: fields.length > 0 ? rows.length : Number(header?.affectedRows),
    command,
    insertId: insertId > 0n ? String(insertId) : undefined,
  };
}
