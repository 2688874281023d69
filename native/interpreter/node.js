// Makes Emscripten's runtime behave in Node as a program of the build machine does. It is linked in with --pre-js.

// The C library names temporary files by this clock, and fails to make two within one of its ticks.
Date.now = () => performance.timeOrigin + performance.now();

function passEnvironment() {
  for (const [name, value] of Object.entries(process.env)) {
    ENV[name] = Buffer.from(value).toString("latin1"); // The runtime takes each character for a byte.
  }
}

// The runtime reads all that it opens at an offset, which a pipe such as /dev/stdin does not have.
function openPipesAsStreams() {
  const open = FS.open;
  FS.open = (...given) => {
    const stream = open(...given);
    const status = fs.fstatSync(stream.nfd);
    stream.seekable = status.isFile() || status.isDirectory();
    return stream;
  };
}

// The runtime takes all standard streams for terminals.
function tellTerminals() {
  const create = FS.createStandardStreams;
  FS.createStandardStreams = () => {
    create();
    FS.streams.forEach((stream) => (stream.tty = require("tty").isatty(stream.fd)));
  };
}

// Node makes a pipe non-blocking once it has used it, which it does when it starts a worker.
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.errno === ERRNO_CODES.EPIPE) {
        process.exit(141); // As by SIGPIPE, which Node ignores.
      }
      if (error.errno !== ERRNO_CODES.EAGAIN) {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function waitForPipes() {
  const { read, write } = FS;
  FS.read = (...given) => whenReady(() => read(...given));
  FS.write = (stream, bytes, start, length, position) => {
    let done = 0;
    while (done < length) {
      const at = position === undefined ? undefined : position + done;
      done += whenReady(() => write(stream, bytes, start + done, length - done, at));
    }
    return done;
  };
}

Module.preRun = [passEnvironment, openPipesAsStreams, tellTerminals, waitForPipes];
