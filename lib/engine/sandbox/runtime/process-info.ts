// Inside the jail: Node reads these from /proc and /etc/passwd, and would throw because those are closed.

/** The peak so far, which is the nearest figure that a system call gives. */
const rss = () => process.resourceUsage().maxRSS * 1024;

function memoryUsage(): NodeJS.MemoryUsage {
  const heap = process.getBuiltinModule("node:v8").getHeapStatistics();
  return {
    rss: rss(),
    heapTotal: heap.total_heap_size,
    heapUsed: heap.used_heap_size,
    external: heap.external_memory,
    arrayBuffers: 0,
  };
}

process.memoryUsage = Object.assign(memoryUsage, { rss });

const { USER: username, HOME: homedir } = process.env;
Object.assign(process.getBuiltinModule("node:os"), {
  userInfo: () => ({ uid: process.getuid!(), gid: process.getgid!(), username, homedir, shell: null }),
});
