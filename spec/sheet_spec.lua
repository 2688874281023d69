local Character = require("spec.fixtures.character")
local Sheet = require("characterController").Sheet
local Shell = require("spec.fixtures.shell")
local Testing = require("characterController.testing")

local vector = Character.vector

-- Each kind of obstacle as a level designer would lay it, and the change of size that makes it harder.
local OBSTACLES = {
  gap = {
    harder = 0.02,
    lay = function(course, size)
      return course:gap(size):floor(99, { id = "goal" })
    end,
  },
  ledge = {
    harder = 0.02,
    lay = function(course, size)
      return course:step(size, 99, { id = "goal" })
    end,
  },
  tunnel = {
    harder = -0.02,
    lay = function(course, size)
      return course:ceiling(3, size):floor(3):floor(99, { id = "goal" })
    end,
  },
  slope = {
    harder = 0.2,
    lay = function(course, size)
      return course:ramp(3, size):floor(99, { id = "goal" })
    end,
  },
}

for name, case in pairs({
  ["the defaults"] = { tuning = {} },
  ["first-person"] = { tuning = { preset = "first-person" } },
  ["platformer"] = { tuning = { preset = "platformer" } },
  ["explorer"] = { tuning = { preset = "explorer" } },
  ["arena"] = { tuning = { preset = "arena" } },
  ["an edge guard and an air crouch"] = { tuning = { edgeGuard = "always", airCrouch = "feet", facing = "manual" } },
  ["every ability at 30 Hz"] = { tuning = { airJumps = 2, dash = {}, mantle = {}, wallKick = {} }, tickRate = 30 },
}) do
  describe("the sheet of " .. name, function()
    local sheet
    lazy_setup(function()
      sheet = Sheet.measure(case.tuning, { tickRate = case.tickRate })
    end)

    for kind, obstacle in pairs(OBSTACLES) do
      it(("has each %s passed, and none a little harder"):format(kind), function()
        assert.is_not_nil(next(sheet[kind]))
        for key, size in pairs(sheet[kind]) do
          local attempt = sheet.attempts[kind .. "." .. key]
          local function play(built)
            return obstacle.lay(Testing.course():floor(attempt.approach), built):run(case):play(attempt.cues):wait(4)
          end
          assert.reaches(play(size), "goal")
          assert.is_not.reaches(play(size + obstacle.harder), "goal")
        end
      end)
    end

    it("has a gap and a ledge that no other timing of a running jump beats", function()
      local approach = sheet.attempts["gap.coyote"].approach
      local gap = OBSTACLES.gap.lay(Testing.course():floor(approach), sheet.gap.coyote + 0.02)
      local ledge = OBSTACLES.ledge.lay(Testing.course():floor(approach + 5), sheet.ledge.jump + 0.05)
      local tuning = { preset = case.tuning.preset, edgeGuard = case.tuning.edgeGuard, airJumps = 0, wallKick = false }
      for _, course in ipairs({ gap, ledge }) do
        for delay = 0, 50 do
          local run = course:run({ tuning = tuning, tickRate = case.tickRate }):press("run"):move(0, 1)
          run:waitFor(function(frame)
            return -frame.position.z > approach - 0.5
          end)
          assert.is_not.reaches(run:tick(delay):press("jump"):wait(1.3), "goal")
        end
      end
    end)
  end)
end

describe("the sheet", function()
  it("agrees with the laws of motion", function()
    local tuning = { walkSpeed = 5, jumpHeight = 1.6, airJumps = 1, jumpCutMultiplier = 0.5 }
    tuning.groundModel, tuning.friction = "friction", 4
    local sheet = Sheet.measure(tuning, { tickRate = 120 })
    assert.near(5, sheet.walk.speed, 0.01)
    assert.near(9, sheet.run.speed, 0.01)
    assert.near(2.5, sheet.crouch.speed, 0.01)
    assert.near((5 - 1) / 4 + 1 / (2 * 4), sheet.walk.stopDistance, 0.03) -- It fades to 1 m/s, then brakes evenly.
    assert.is_true(sheet.run.timeToSpeed > sheet.walk.timeToSpeed and sheet.walk.timeToSpeed > 5 / 40 * 0.9)
    assert.near(1.6, sheet.jump.held.height, 0.01)
    assert.near(0.8, sheet.jump.held.airTime, 0.01)
    assert.near(1.6 / 4, sheet.jump.tapped.height, 0.06)
    assert.near(3.2, sheet.jump.airJumps.height, 0.01)
    -- The foot catches the far lip a radius ahead, until it has fallen a radius below it at 8 m/s.
    assert.near(9 * (0.8 + 0.3 / 8) + 0.3, sheet.gap.run, 0.08)
    assert.same({ 0.3, 45 }, { sheet.ledge.step, sheet.slope.walk })
  end)

  it("is the same for another up, and for a filter that leaves out the floor", function()
    local upright = Sheet.toText(Sheet.measure({}))
    assert.equal(upright, Sheet.toText(Sheet.measure({ up = vector(1, 0, 0), gravity = vector(-20, 0, 0) })))
    assert.equal(upright, Sheet.toText(Sheet.measure({ up = vector(0, 0, 1), mask = 2, ignore = { floor = true } })))
  end)

  it("takes the world's gravity and a game's modes", function()
    local modes = { { name = "jet", update = function() end, tuning = { fuel = { type = "number" } } } }
    local sheet = Sheet.measure({ fuel = 1 }, { modes = modes, gravity = vector(0, -2.2, 0) })
    assert.near(2, sheet.jump.held.airTime, 0.02)
  end)

  it("gives odd tunings sensible figures", function()
    local still = Sheet.measure({ walkSpeed = 0 })
    assert.same({ 0, 0, 0, 0 }, { still.run.speed, still.gap.abilities, still.ledge.jump, still.slope.walk })
    assert.equal(math.huge, still.tunnel.crouching)
    local earthbound = Sheet.measure({ jumpHeight = 0 })
    assert.same({ { height = 0, airTime = 0 }, 0.3 }, { earthbound.jump.held, earthbound.ledge.jump })
    local weightless = Sheet.measure({ gravity = 0, jumpSpeed = 3 })
    assert.same({ height = math.huge, airTime = math.huge }, weightless.jump.held)
    assert.equal(math.huge, weightless.gap.run)
    assert.matches("Jump height +unlimited", Sheet.toText(weightless))
    assert.matches("No jump lands", Sheet.toSvg(weightless))
    assert.is_true(Sheet.measure({ fallMultiplier = 0 }).ledge.jump >= 1.09)
    assert.is_true(Sheet.measure({ coyoteTime = 10 }).gap.coyote >= Sheet.measure({}).gap.coyote)
    assert.equal(math.huge, Sheet.measure({ groundModel = "friction", friction = 0 }).walk.stopDistance)
  end)

  for message, arguments in pairs({
    ["walkSped: did you mean walkSpeed?"] = { { walkSped = 1 } },
    ["tuning: expected a table, a preset's name or a script's path, got 4"] = { 4 },
    ['did you mean the preset "arena"?'] = { "arina" },
    ["options.tickRate: expected a number from 10 to 1000, got 0"] = { {}, { tickRate = 0 } },
    ["options.jump: expected a table, got false"] = { {}, { jump = false } },
  }) do
    it("refuses with " .. message, function()
      Character.refuses(function()
        Sheet.measure(arguments[1], arguments[2])
      end, message)
    end)
  end
end)

-- A mode that makes every rise off the ground start at `hopSpeed`.
local HOP = [[
return {
  name = "hop",
  tuning = { hopSpeed = { type = "number", default = 1 } },
  transitions = { {
    from = "any",
    priority = 1000,
    when = function(hero) return hero.grounded and hero.input:wasPressed("jump") end,
    run = function(hero)
      hero.input:consume("jump")
      hero:addVelocity({ x = 0, y = hero.tuning.hopSpeed, z = 0 })
    end,
  } },
}]]

-- The built-in jump, with four times the gravity on the way down.
local FAST_FALL = [[
local jump = {}
for key, value in pairs(require("characterController.movement.jump")) do
  jump[key] = value
end
function jump.gravityScale(hero)
  return hero.velocity.y <= 0 and 4 or 1
end
return jump]]

describe("the sheet command", function()
  local folder, remove
  local function run(arguments)
    local launcher = Shell.quote(Shell.ROOT .. "/bin/character-controller")
    return Shell.run(("cd %s && %s %s sheet %s"):format(folder, Shell.LUA, launcher, arguments))
  end
  before_each(function()
    folder, remove =
      Shell.folder({ ["a&b.lua"] = "return { walkSpeed = 6 }", ["in/bad.lua"] = "return {\n walkSpeed = -1 }" })
  end)
  after_each(function()
    remove()
  end)

  it("prints the table and writes the arcs", function()
    local result = run("'a&b.lua'")
    assert.same({ 0, "" }, { result.status, result.errors })
    assert.matches("Top speed +6.00 m/s +10.80 m/s +3.00 m/s\n", result.output)
    assert.matches(">a&amp;b at 60 Hz<.*<polyline.*</svg>", Shell.run(("cat %s/a*.sheet.svg"):format(folder)).output)
    assert.matches("^explorer at 30 Hz.*arcs: in/x.svg\n$", run("explorer --tick-rate 30 --svg in/x.svg").output)
    assert.equal("bad.lua\nx.svg\n", Shell.run(("ls %s/in"):format(folder)).output)
  end)

  local function save(name, text)
    Shell.write(folder .. "/in/" .. name, text)
  end

  it("measures with each of the game's modes, saved with a BOM and CRLF or not", function()
    save("hop.lua", "\239\187\191" .. HOP:gsub("\n", "\r\n"))
    save(
      "idle.lua",
      'return { name = "idle", update = print, tuning = { idleTime = { type = "number", default = 1 } } }'
    )
    save("feel.lua", "return { gravity = 20, hopSpeed = 10, idleTime = 2 }")
    local result = run("in/feel.lua --mode in/hop.lua --mode in/idle.lua --tick-rate 20")
    assert.same({ 0, "" }, { result.status, result.errors })
    assert.near(2.5, tonumber(result.output:match("Jump height +%S+ m +(%S+) m")), 0.05)
  end)

  it("measures with the game's own jump", function()
    save("jump.lua", FAST_FALL)
    save("feel.lua", "return { gravity = 20, jumpHeight = 2.5, fallMultiplier = 1 }")
    local result = run("in/feel.lua --jump in/jump.lua --tick-rate 20")
    assert.same({ 0, "" }, { result.status, result.errors })
    -- Half a second up, and a quarter down in place of a half.
    assert.near(0.75, tonumber(result.output:match("Air time +%S+ s +(%S+) s")), 0.06)
  end)

  for _, case in ipairs({
    { "--mode", "return {\r\n name = = 1 }", "sheet: in/own.lua:2: unexpected symbol near '='\n" },
    { "--mode", '\nerror("not today")', "sheet: in/own.lua:2: not today\n" },
    { "--mode", "local mode = {}", "sheet: in/own.lua: expected it to return a mode, got nil\n" },
    { "--mode", "return { update = print }", "sheet: in/own.lua: mode.name: expected a string, got nil\n" },
    { "--jump", "return 3", "sheet: in/own.lua: expected it to return a jump, got 3\n" },
  }) do
    it(("refuses %s with %q"):format(case[1], case[2]), function()
      save("own.lua", case[2])
      local result = run(("arena %s in/own.lua"):format(case[1]))
      assert.same({ 1, case[3] }, { result.status, result.errors })
    end)
  end

  it("does not draw over a script through a link #posix", function()
    Shell.run(("ln -s bad.lua %s/in/arcs.svg"):format(folder))
    assert.equal("sheet: --svg: in/arcs.svg would replace a script\n", run("arena --svg in/arcs.svg").errors)
  end)

  for arguments, wanted in pairs({
    ["arena --mode absent.lua"] = { 1, "sheet: cannot read absent.lua: No such file" },
    ["arena --jump absent.lua"] = { 1, "sheet: cannot read absent.lua: No such file" },
    ["arena --tick-rate 5"] = { 2, "--tick-rate: expected a number from 10 to 1000, got 5" },
    ["absent.lua"] = { 1, "sheet: cannot read absent.lua: No such file" },
    ["in/bad.lua"] = { 1, "sheet: in/bad.lua:2: walkSpeed: expected" },
    ["explorer --svg no/x.svg"] = { 1, "sheet: no/x.svg: cannot be written: No such file" },
    ["explorer --svg in"] = { 1, "sheet: in: cannot be written: Is a directory" },
    ["explorer --svg in/bad.lua"] = { 1, "would replace a script" },
    [""] = { 2, "missing argument 'tuning'" },
  }) do
    it(("refuses %q and leaves no file"):format(arguments), function()
      local result = run(arguments)
      assert.equal(wanted[1], result.status)
      assert.matches(wanted[2], result.errors, 1, true)
      assert.equal("a&b.lua\nin\n", Shell.run("ls " .. folder).output)
    end)
  end
end)

describe("the sheet", function()
  local plain
  lazy_setup(function()
    plain = Sheet.measure({ dash = {} })
  end)

  it("is the same under any plane and facing", function()
    for _, facing in ipairs({ "move", "manual" }) do
      local plane = { normal = vector(0, 1, 0), point = vector(0, 9, 0) }
      local sheet = Sheet.measure({ dash = {}, up = vector(0, 0, 1), plane = plane, facing = facing, turnRate = 360 })
      assert.equal(facing == "move" and 0.5 or nil, sheet.turnTime)
      sheet.turnTime = nil
      assert.equal(Sheet.toText(plain), Sheet.toText(sheet))
    end
  end)

  it("has the drop that an edge guard allows, and no coyote time under one", function()
    assert.same({ walk = math.huge, crouch = math.huge }, plain.drop)
    assert.same({ walk = math.huge, crouch = 0.4 }, Sheet.measure({ edgeGuard = "crouching", stepHeight = 0.4 }).drop)
    local guarded = Sheet.measure({ edgeGuard = "always" })
    assert.same({ walk = 0.3, crouch = 0.3 }, guarded.drop)
    assert.equal(plain.gap.run, guarded.gap.run)
    assert.near(plain.gap.run, guarded.gap.coyote, 0.03)
  end)

  it("has the ledge that a crouch in the air reaches", function()
    assert.is_nil(plain.ledge.crouchJump)
    local sheet = Sheet.measure({ dash = {}, airCrouch = "feet" })
    assert.near(plain.ledge.jump + 0.8, sheet.ledge.crouchJump, 0.05)
    assert.equal(sheet.ledge.crouchJump, sheet.ledge.abilities)
    assert.is_true(sheet.gap.abilities > plain.gap.abilities)
  end)

  it("has what slopeJump and rampLaunch gain from a ramp", function()
    local rise, jump = 7.2 * math.tan(math.rad(30)), math.sqrt(2 * 20 * 1.1)
    local sheet = Sheet.measure({ slopeJump = 1, rampLaunch = 1 })
    assert.near(0, plain.ramp.run, 0.01)
    assert.near(rise ^ 2 / 40, sheet.ramp.run, 0.05)
    assert.near((rise + jump) ^ 2 / 40, sheet.ramp.jump, 0.05)
  end)

  it("has the highest one-way platform, which the feet must clear", function()
    local sheet = Sheet.measure({ airJumps = 1 })
    assert.near(sheet.jump.held.height, sheet.oneWay.jump, 0.02)
    assert.near(sheet.jump.airJumps.height, sheet.oneWay.airJumps, 0.02)
  end)
end)
