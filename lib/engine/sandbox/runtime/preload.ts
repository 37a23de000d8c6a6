// Inside the jail: loaded before any JavaScript skill, function or script.

import "./report-errors";
import "./process-info";
import { MOMENTS_VARIABLE } from "../moment";
import { AUTHORITY_VARIABLE } from "../network/error-line";
import { brokeredFetch } from "./fetch";
import { installReplay } from "./replay";
import { socketFetch } from "./socket-fetch";

globalThis.fetch = process.env[AUTHORITY_VARIABLE] ? socketFetch : brokeredFetch;

const moments = process.env[MOMENTS_VARIABLE];
// A program that the skill starts must not make the same ids.
delete process.env[MOMENTS_VARIABLE];
if (moments) installReplay(moments);
