local Files = require("characterController.internal.base.files")
local Native = require("characterController.native")
local Scratch = require("spec.fixtures.scratch")
local Shell = require("spec.fixtures.shell")

local MUSL = os.getenv("CC_TARGET") == "wasm" -- That C library has other words for some errors.

describe("replacing a file #posix", function()
  local folder, remove

  local function shell(command)
    local run = Shell.run(("cd %s && %s"):format(folder, command))
    assert.same({ 0, "" }, { run.status, run.errors })
    return run.output
  end

  local function listing()
    return shell([[find . -type l -printf '%P -> %l\n' -o ! -type d -printf '%P %y %m\n' | LC_ALL=C sort]])
  end

  before_each(function()
    folder, remove = Shell.folder({ ["kept/file"] = "old" })
    shell("mkdir -p links/deep && chmod 640 kept/file")
  end)
  after_each(function()
    remove()
  end)

  for name, links in pairs({
    ["an absolute link"] = 'ln -s "$PWD/kept/file" links/a',
    ["a relative link"] = "ln -s ../kept/file links/a",
    ["a chain of links"] = "ln -s deep/b links/a && ln -s ../../c links/deep/b && ln -s kept/file c",
    ["a link in a linked folder"] = "ln -s links/deep d && ln -s ../d/b links/a && ln -s ../../kept/file d/b",
  }) do
    it("writes through " .. name .. ", and keeps it and the permissions", function()
      shell(links)
      local before = listing()
      assert.is_true(Files.replace(folder .. "/links/a", "new"))
      assert.same({ "new", before }, { shell("cat kept/file"), listing() })
    end)
  end

  for _, mode in ipairs({ "600", "666", "755", "444" }) do
    it("keeps the permissions " .. mode, function()
      shell(("chmod %s kept/file"):format(mode))
      assert.is_true(Files.replace(folder .. "/kept/file", "new"))
      assert.same({ "new", ("kept/file f %s\n"):format(mode) }, { shell("cat kept/file"), listing() })
    end)
  end

  it("makes the file that a dangling link names, as any new file", function()
    shell("ln -s ../kept/made links/a && touch kept/usual")
    assert.is_true(Files.replace(folder .. "/links/a", "new"))
    assert.same({ "new", "../kept/made\n" }, { shell("cat kept/made"), shell("readlink links/a") })
    assert.equal(shell("stat -c %a kept/usual"), shell("stat -c %a kept/made"))
  end)

  for problem, links in pairs({
    [MUSL and "Symbolic link loop" or "Too many levels of symbolic links"] = "ln -s b links/a && ln -s a links/b",
    ["No such file or directory"] = "ln -s ../absent/file links/a",
    ["Is a directory"] = "ln -s ../kept links/a",
    ["it is not a regular file"] = "mkfifo pipe && ln -s ../pipe links/a",
  }) do
    it(("says %q and changes nothing"):format(problem), function()
      shell(links)
      local before, path = listing(), folder .. "/links/a"
      assert.same({ nil, path .. ": cannot be written: " .. problem }, { Files.replace(path, "new") })
      assert.equal(before, listing())
    end)
  end

  it("refuses a name that no file can have", function()
    for _, path in ipairs({ "", folder .. "/kept/file\0.rec" }) do
      assert.matches("cannot be written: that is no file's name", select(2, Files.replace(path, "new")), 1, true)
    end
    assert.matches("File ?name too long$", select(2, Files.replace(folder .. ("/a"):rep(3000), "new")))
    assert.equal("old", shell("cat kept/file"))
  end)

  it("leaves the link and the old file when the write fails part of the way", function()
    shell("ln -s ../kept/file links/a")
    local before = listing()
    local script = 'print(require("characterController.internal.base.files").replace(%q, ("x"):rep(1e5)))'
    script = Shell.quote(script:format(folder .. "/links/a"))
    local run = Shell.run("trap '' XFSZ; ulimit -f 1; " .. Shell.LUA .. " -e " .. script)
    assert.matches("links/a: cannot be written: File too large", run.output, 1, true)
    assert.same({ "old", before }, { shell("cat kept/file"), listing() })
  end)
end)

describe("the system's files", function()
  it("are out of reach of a script that cannot open a file", function()
    local closed, open = assert(io.open(Native.getNullDevice(), "r+b")), assert(io.open(Native.getNullDevice(), "r+b"))
    closed:close()
    for _, proof in ipairs({ {}, io.open, closed, io.stdin, io.stdout, io.stderr }) do
      assert.is_nil((Native.getSystemFiles(proof)))
    end
    assert.is_function(Native.getSystemFiles(open).replace)
    assert.equal("closed file", io.type(open))
  end)

  it("are out of reach of a script that can open only its game's files, or only read #posix", function()
    local own = Scratch.new("")
    finally(function()
      own:remove()
    end)
    for path, mode in pairs({ [own.path] = "r+b", [Native.getNullDevice()] = "rb" }) do
      local proof = assert(io.open(path, mode))
      assert.is_nil((Native.getSystemFiles(proof)))
      proof:close()
    end
  end)
end)
