local Recordings = require("spec.fixtures.recordings")
local Shapes = require("characterController.testing.shapes")
local Shell = require("spec.fixtures.shell")
require("characterController.testing")

describe("assert.replays", function()
  local recording = Recordings.walk()
  local higher = { jumpHeight = 1.2 }

  local function failure(assertion, ...)
    local _, problem = pcall(assertion, ...)
    return type(problem) == "table" and problem.message or problem
  end

  it("passes an unchanged replay, and one within its tolerance", function()
    assert.replays(recording)
    assert.replays(recording, { tuning = higher, tolerance = 0.3 })
    assert.is_not.replays(recording, { tuning = higher })
  end)

  it("names the first tick that differs and shows those around it", function()
    local message = failure(assert.replays, recording, { tuning = higher })
    assert.matches("Expected the recording to replay, but it differs at tick 31 ", message, 1, true)
    assert.matches("\n +27 .*\n> +31 [^\n]*airborne[^\n]*jumped.*\n +35 ", message)
  end)

  it("says what the tick that differs refused", function()
    local sim = Recordings.flat()
    sim.world:add(Shapes.block("beam", { -1, 0, -1.5 }, { 1, 0.4, -1 }))
    assert.matches("%^ step refused", failure(assert.replays, recording, { sim = sim }))
  end)

  it("fails on a slip, also when negated", function()
    assert.matches("all 90 ticks match", failure(assert.is_not.replays, recording))
    assert.matches("missing.rec: No such file", failure(assert.is_not.replays, "missing.rec"))
    assert.matches("expected a recording or its path, got 5", failure(assert.replays, 5))
    local empty = require("characterController.recording").record((Recordings.flat())):stop()
    assert.matches("nothing to judge", failure(assert.replays, empty))
  end)
end)

describe("the replay command", function()
  local folder, remove
  before_each(function()
    folder, remove = Shell.folder({
      ["cut.rec"] = "characterController rec",
      ["same.lua"] = "return { walkSpeed = 4 }",
      ["high.lua"] = "return { jumpHeight = 1.2 }",
      ["bad.lua"] = "return {\n  walkSped = 4 }",
      ["setup.lua"] = "return function(sim) print('set up at', sim.tickRate) end",
    })
    assert(Recordings.walk():save(folder .. "/walk.rec"))
  end)
  after_each(function()
    remove()
  end)

  local function expect(status, text, arguments)
    local run = Shell.lua("bin/character-controller", "replay " .. arguments:gsub("@", folder .. "/"))
    assert.matches(text, run.output .. run.errors)
    assert.equal(status, run.status)
  end

  it("says that another release made a recording, and allows for that", function()
    expect(0, "Release 0.1.0 made it.*Every tick is within 0.001 m", "spec/internal/recording/version1.rec")
  end)

  it("says what happened", function()
    expect(0, '90 ticks at 60 Hz.*"hero" went .*jumped 1, landed 1.*Every tick matches exactly', "@walk.rec")
    expect(0, "set up at\t60", "@walk.rec --setup @setup.lua")
  end)

  it("names the tick at which another tuning differs", function()
    expect(3, "The replay differs at tick 31 .*\n> +31", "@walk.rec --tuning @high.lua")
    expect(0, "within 0.3 m", "@walk.rec --tuning @high.lua --tolerance 0.3")
    expect(3, "No spec was written", "@walk.rec --tuning @high.lua --spec @a_spec.lua")
  end)

  it("refuses bad files and options", function()
    expect(1, "cut.rec: the recording is truncated", "@cut.rec")
    expect(1, "^replay: [^ ]*bad.lua:2: .*walkSpeed", "@walk.rec --tuning @bad.lua")
    expect(1, "expected it to return a function", "@walk.rec --setup @same.lua")
    expect(1, "same.lua: the file exists", "@walk.rec --spec @same.lua")
    expect(2, "expected 0 or more metres, got 'x'", "@walk.rec --tolerance x")
  end)

  it("writes a spec that passes until the tuning changes", function()
    expect(0, "Wrote", "@walk.rec --tuning @same.lua --setup @setup.lua --tolerance 0.001 --spec @a_spec.lua")
    local busted = ("%s %s %s/a_spec.lua"):format(Shell.LUA, Shell.quote(arg[0]), folder)
    assert.equal(0, Shell.run(busted).status)
    Shell.write(folder .. "/same.lua", Shell.read(folder .. "/high.lua"))
    assert.matches("differs at tick 31", Shell.run(busted).output)
  end)
end)
