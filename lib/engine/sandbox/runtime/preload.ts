// Inside the jail: loaded before any JavaScript skill, function or script.

import "./report-errors";
import { MOMENTS_VARIABLE } from "../moment";
import { AUTHORITY_VARIABLE } from "../network/error-line";
import { TMP_VARIABLE, type TmpRedirect } from "../script-paths/tmp-redirect";
import { brokeredFetch } from "./fetch";
import { installPrivateTmp } from "./private-tmp";
import { installReplay } from "./replay";
import { socketFetch } from "./socket-fetch";

globalThis.fetch = process.env[AUTHORITY_VARIABLE] ? socketFetch : brokeredFetch;

const moments = process.env[MOMENTS_VARIABLE];
// A program that the skill starts must not make the same ids.
delete process.env[MOMENTS_VARIABLE];
if (moments) installReplay(moments);

const redirect = process.env[TMP_VARIABLE];
if (redirect) installPrivateTmp(JSON.parse(redirect) as TmpRedirect);
