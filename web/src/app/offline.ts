/** Lets the page load with no connection. Browsers allow that over HTTPS and on localhost. */
export async function keepPageForOffline() {
  if (!("serviceWorker" in navigator)) return;
  await navigator.serviceWorker.register("/offline.js");
  const page = await fetch("/");
  if (!page.ok) return;
  const named = (await page.clone().text()).match(/\/assets\/[^"]+/g) ?? [];
  const loaded = performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);
  const wanted = new Set([...named, ...loaded.filter((path) => path.startsWith("/assets/"))]);
  const files = await caches.open("page");
  await files.addAll([...wanted]);
  await files.put("/", page);
  for (const file of await files.keys()) {
    const { pathname } = new URL(file.url);
    if (pathname !== "/" && !wanted.has(pathname)) await files.delete(file);
  }
}
