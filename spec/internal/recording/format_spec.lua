local Data = require("characterController.internal.base.data")
local Recording = require("characterController.recording")
local Recordings = require("spec.fixtures.recordings")
local Shell = require("spec.fixtures.shell")

local function refusal(bytes)
  local recording, message = Recording.decode(bytes, "a.rec")
  assert.is_nil(recording)
  return message
end

describe("a recording's file", function()
  local recording = Recordings.walk()
  local bytes = recording:encode()

  local function sealed(body)
    return ("characterController recording 1 %d %s\n"):format(#body, Data.hash(body)) .. body
  end

  local function edited(edit)
    local data = Data.decode(bytes:match("\n(.*)"))
    edit(data)
    return sealed(Data.encode(data))
  end

  it("of version 1 still opens and replays", function()
    local old = assert(Recording.load("spec/internal/recording/version1.rec"))
    local result = old:replay()
    assert.same({ "0.1.0", 0.001 }, { old.release, result.tolerance })
    assert.equal(90, result.ticks)
    assert.is_nil(result.difference)
    assert.near(-2, result.paths.hero.old[30].z, 1e-4)
  end)

  it("names the release that made it, also after another has saved it again", function()
    assert.equal(require("characterController").version, Recording.decode(bytes).release)
    assert.equal("0.1.0", Recording.decode(Recording.load("spec/internal/recording/version1.rec"):encode()).release)
  end)

  it("replays exactly under its own release, and within a millimetre under another", function()
    local slightly, more = { walkSpeed = 4.0001 }, { walkSpeed = 4.01 }
    local foreign = Recording.decode(edited(function(data)
      data.start.release = "9.0.0"
    end))
    assert.is_table(recording:replay({ tuning = slightly }).difference)
    assert.is_nil(foreign:replay({ tuning = slightly }).difference)
    assert.is_table(foreign:replay({ tuning = more }).difference)
    assert.is_table(foreign:replay({ tuning = slightly, tolerance = 0 }).difference)
    assert.equal(0.001, foreign:play(foreign:newSimulation()).tolerance)
  end)

  it("comes back byte for byte", function()
    assert.equal(bytes, Recording.decode(bytes):encode())
  end)

  it("takes two bytes for a tick in which nothing happens", function()
    local sim = Recordings.flat()
    local recorder = Recording.record(sim)
    Recordings.run(sim, 10)
    local short = #recorder:getRecording():encode()
    Recordings.run(sim, 1000)
    assert.near(2000, #recorder:stop():encode() - short, 5)
  end)

  it("is refused when cut at any length", function()
    for length = 1, #bytes - 1 do
      assert.matches("a.rec: the recording is truncated", refusal(bytes:sub(1, length)), 1, true)
    end
  end)

  it("is refused when any byte is changed", function()
    for place = 1, #bytes do
      local changed = bytes:sub(1, place - 1) .. string.char((bytes:byte(place) + 128) % 256) .. bytes:sub(place + 1)
      assert.matches(place <= 30 and "this is not a recording" or "the recording is corrupt", refusal(changed))
    end
  end)

  for message, bad in pairs({
    ["the recording is empty"] = "",
    ["this is not a recording"] = "os.exit(1)",
    ["has version 3, newer than this release's 2"] = bytes:gsub(" 2 ", " 3 ", 1),
    ["its checksum does not match"] = bytes .. "x",
    ["the limit is 64 MiB"] = bytes .. ("x"):rep(64 * 1024 * 1024),
    ["data: expected a table, got 5"] = sealed(Data.encode(5)),
    ["tickRate: expected a number from 1 to 10000, got 0"] = edited(function(data)
      data.start.tickRate = 0
    end),
    ['release: expected a version such as 0.1.0, got "new"'] = edited(function(data)
      data.start.release = "new"
    end),
    ['expected a known kind, got "close"'] = edited(function(data)
      data.heads[1][1] = "close"
    end),
    ["move: expected a finite number"] = edited(function(data)
      data.stream[2] = "x"
    end),
    ["a body's file: expected nothing"] = edited(function(data)
      data.start.bodies.floor.file = "level.obj"
    end),
    ["the last tick: expected an end"] = edited(function(data)
      data.stream[#data.stream] = nil
    end),
  }) do
    it("is refused with: " .. message, function()
      assert.matches(message, refusal(bad), 1, true)
    end)
  end

  it("names the tick of an entry that cannot be played", function()
    local bad = Recording.decode(edited(function(data)
      data.stream[2] = 7
    end))
    local _, problem = pcall(bad.replay, bad)
    assert.matches("tick 1 of the recording cannot be played: move: right: expected a number from -1", problem, 1, true)
  end)

  describe("on disk", function()
    local folder, remove
    before_each(function()
      folder, remove = Shell.folder({ ["a.rec"] = "old", ["taken/inside"] = "" })
    end)
    after_each(function()
      remove()
    end)

    local function listing()
      return Shell.run("ls " .. folder).output
    end

    it("replaces the old file and leaves no other", function()
      assert.is_true(recording:save(folder .. "/a.rec"))
      assert.equal(bytes, Recording.load(folder .. "/a.rec"):encode())
      assert.equal("a.rec\ntaken\n", listing())
    end)

    it("leaves the old file when the write fails part of the way #posix", function()
      local script = ("print(require('spec.fixtures.recordings').walk():save('%s/a.rec'))"):format(folder)
      local run = Shell.run("trap '' XFSZ; ulimit -f 1; " .. Shell.LUA .. " -e " .. Shell.quote(script))
      assert.matches("a.rec: cannot be written: File too large", run.output, 1, true)
      assert.equal("old", Shell.run("cat " .. folder .. "/a.rec").output)
      assert.equal("a.rec\ntaken\n", listing())
    end)

    it("says why a path cannot be used", function()
      assert.matches("taken: cannot be written: Is a directory", select(2, recording:save(folder .. "/taken")))
      assert.matches("b.rec: cannot be written: No such file", select(2, recording:save(folder .. "/no/b.rec")))
      assert.matches("b.rec: No such file", select(2, Recording.load(folder .. "/b.rec")))
      assert.equal("a.rec\ntaken\n", listing())
    end)
  end)
end)
