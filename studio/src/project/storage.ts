// Keeps work in the browser's IndexedDB. The files, which are large and seldom change, are a record of their own.
import type { Playback, Project } from "./project.js";

type Files = Pick<Project, "model" | "body" | "clips" | "physics">;

export interface Saved {
  project: Project;
  playback: Playback;
  /** What the served physics file held at the time. */
  origin: string;
}

const STORE = "work";
const lastFiles = new Map<string, Files>();
let database: IDBDatabase | undefined;

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openStore(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const request = indexedDB.open("tassel-studio", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = await settled(request);
  }
  return database.transaction(STORE, mode).objectStore(STORE);
}

export async function saveWork(slot: string, { project, ...rest }: Saved): Promise<void> {
  const { model, body, clips, physics, ...tuning } = project;
  const files: Files = { model, body, clips, physics };
  const store = await openStore("readwrite");
  const last = lastFiles.get(slot);
  if (Object.entries(files).some(([key, value]) => last?.[key as keyof Files] !== value))
    store.put(files, [slot, "files"]);
  store.put({ tuning, ...rest }, [slot, "tuning"]);
  lastFiles.set(slot, files);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => {
      lastFiles.delete(slot);
      reject(store.transaction.error);
    };
    store.transaction.commit();
  });
}

export async function loadWork(slot: string): Promise<Saved | undefined> {
  const store = await openStore("readonly");
  const [files, record] = await Promise.all(["files", "tuning"].map((part) => settled(store.get([slot, part]))));
  if (!files || !record) return undefined;
  const { tuning, ...rest } = record;
  return { ...rest, project: { ...files, ...tuning } };
}
