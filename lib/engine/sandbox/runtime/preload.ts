// Inside the jail: loaded before any JavaScript skill, function or script.

import "./report-errors";
import "./process-info";
import { AUTHORITY_VARIABLE } from "../network/error-line";
import { brokeredFetch } from "./fetch";
import { replayIfAsked } from "./replay";
import { socketFetch } from "./socket-fetch";

globalThis.fetch = process.env[AUTHORITY_VARIABLE] ? socketFetch : brokeredFetch;

// For a Node that a shell script starts.
replayIfAsked();
