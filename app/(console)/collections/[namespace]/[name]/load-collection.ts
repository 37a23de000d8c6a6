import { cache } from "react";

import { getCollection } from "@/lib/features/registry/collections/get-collection";
import { load } from "@/lib/surfaces/web/load";
import type { SearchParams } from "@/lib/surfaces/web/search-params";

export interface CollectionPageProps {
  params: Promise<{ namespace: string; name: string }>;
  searchParams: SearchParams;
}

// Cached, since both the page and its title need it.
const loadOnce = cache((namespace: string, name: string) => load(getCollection, { namespace, name }));

export async function loadCollection({ params }: CollectionPageProps) {
  const { namespace, name } = await params;
  return loadOnce(namespace, name);
}
