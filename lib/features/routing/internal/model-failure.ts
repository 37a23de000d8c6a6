import { ModelError } from "@/lib/engine/model/model";
import { JobError } from "@/lib/platform/jobs/job";
import { msg } from "@/lib/platform/messages/message";

/** For a job's `catch`. A model's own message may quote a request, so System health shows a fixed sentence instead. */
export function rethrowModelFailure(error: unknown): never {
  if (!(error instanceof ModelError)) throw error;
  throw new JobError(
    msg("job_model_failed", "A request to the model failed. Check the model's URL and API key."),
    { cause: error },
  );
}
