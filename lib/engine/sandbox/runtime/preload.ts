// Inside the jail: loaded before any JavaScript skill, function or script.

import "./report-errors";
import { MOMENTS_VARIABLE } from "../moment";
import { brokeredFetch } from "./fetch";
import { installReplay } from "./replay";

globalThis.fetch = brokeredFetch;

const moments = process.env[MOMENTS_VARIABLE];
// A program that the skill starts must not make the same ids.
delete process.env[MOMENTS_VARIABLE];
if (moments) installReplay(moments);
