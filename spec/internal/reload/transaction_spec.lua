local Scratch = require("spec.fixtures.scratch")
local cc = require("characterController")
local newSimulation = require("spec.fixtures.reloading")

--- A mode with these keys, each 1 by default. Every tick it notes their sum, and moves by it.
local function mode(name, ...)
  local declared, sum = {}, { "0" }
  for index, key in ipairs({ ... }) do
    declared[index], sum[index + 1] = key .. " = { type = 'number', default = 1 }", "c.settings." .. key
  end
  return ([[
return { name = %q, tuning = { %s },
  update = function(c)
    c:modeData(c.mode).sum = %s
    require("characterController.movement.motion").shift(c, c:modeData(c.mode).sum, 0, 0)
  end }]]):format(name, table.concat(declared, ", "), table.concat(sum, " + "))
end

describe("watched files that share a key", function()
  local sim, reports, hero, files, watches

  local function watch(name, text, start)
    files[name] = Scratch.new(text)
    watches[name] = start(files[name].path)
  end

  local function watchMode(path)
    return sim:watchMode(path)
  end

  before_each(function()
    sim, reports = newSimulation()
    hero, files, watches = sim:spawn(), {}, {}
    watch("mode", mode("own", "grip"), watchMode)
    watch("tuning", "return { grip = 2 }", function(path)
      return hero:watchTuning(path)
    end)
    hero:setMode("own")
  end)
  after_each(function()
    for _, file in pairs(files) do
      file:remove()
    end
  end)

  --- Saves the files, and runs a frame. Returns what the mode saw, and the frame's reports with names for paths.
  local function save(texts)
    for name, text in pairs(texts) do
      files[name]:save(text)
    end
    sim:advance(sim.dt)
    local told = {}
    while reports[1] do
      local report = table.remove(reports, 1)
      for name, file in pairs(files) do
        report = report:gsub(file.path:gsub("%p", "%%%0"), name)
      end
      told[#told + 1] = report
    end
    return { hero:modeData(hero.mode).sum, table.concat(told, "; ") }
  end

  for what, edit in pairs({
    added = { mode = mode("own", "grip", "lift"), tuning = "return { grip = 2, lift = 30 }", sum = 32, modeAlone = 3 },
    renamed = { mode = mode("own", "lift"), tuning = "return { lift = 30 }", sum = 30 },
    removed = { mode = mode("own"), tuning = "return {}", sum = 0, tuningAlone = 1 },
  }) do
    it("take a key that is " .. what .. " in both in one poll", function()
      assert.same({ edit.sum, "reloaded; reloaded" }, save({ mode = edit.mode, tuning = edit.tuning }))
    end)

    for first, second in pairs({ mode = "tuning", tuning = "mode" }) do
      it(("take a key that is %s in the %s, and later in the %s"):format(what, first, second), function()
        local alone, outcome = edit[first .. "Alone"], save({ [first] = edit[first] })
        assert.equal(alone or 2, outcome[1])
        assert.matches(alone and "^reloaded$" or "^" .. first .. ":1: [^;]*unknown key", outcome[2])
        assert.same({ alone or 2, "" }, save({}))
        assert.same({ edit.sum, alone and "reloaded" or "reloaded; reloaded" }, save({ [second] = edit[second] }))
      end)
    end
  end

  local RENAMED = { mode = mode("own", "lift"), tuning = "return { lift = 30, walkSpeed = 9 }" }

  for title, case in pairs({
    ["a mode that does not compile"] = { "mode", RENAMED.mode .. " }", "tuning" },
    ["a mode with a bad field"] = { "mode", RENAMED.mode:gsub("update", "updat"), "tuning" },
    ["a tuning that does not compile"] = { "tuning", "return { lift = 30, walkSpeed = }", "mode" },
    ["a tuning with a bad value"] = { "tuning", "return { lift = 30, walkSpeed = -9 }", "mode" },
    ["a tuning that breaks a rule between keys"] = { "tuning", "return { lift = 30, radius = 9 }", "mode" },
    ["a tuning that is still empty"] = { "tuning", "", "mode" },
  }) do
    it("change nothing for " .. title .. ", until that is mended", function()
      local bad, good, registered = case[1], case[3], sim:getMode("own")
      local outcome = save({ [bad] = case[2], [good] = RENAMED[good] })
      assert.matches(("^%s:%%d+: .* %%(this also holds back %s%%)$"):format(bad, good), outcome[2])
      assert.same({ 2, 4, true }, { outcome[1], hero.tuning.walkSpeed, registered == sim:getMode("own") })
      assert.same({ 30, "reloaded; reloaded" }, save({ [bad] = RENAMED[bad] }))
      assert.equal(9, hero.tuning.walkSpeed)
    end)
  end

  it("change for no character when one cannot take them", function()
    local wide = sim:spawn({ tuning = { radius = 0.8 }, position = { x = 0, y = 0, z = 9 } })
    wide:watchTuning(files.tuning.path)
    local outcome = save({ mode = RENAMED.mode, tuning = "return { lift = 30, height = 1 }" })
    assert.matches("^tuning:1: height: ", outcome[2])
    assert.same({ 2, 1.8, 2 }, { outcome[1], hero.tuning.height, wide.tuning.grip })
  end)

  it("apply together when only one of their watches is polled", function()
    files.mode:save(RENAMED.mode)
    files.tuning:save(RENAMED.tuning)
    assert.same({ true, 30 }, { watches.tuning:poll(), hero.tuning.lift })
    assert.same({ true, false }, { watches.mode:poll(), watches.mode:poll() })
  end)

  it("tell the watch of the good one what it waits for", function()
    files.mode:save(RENAMED.mode)
    files.tuning:save("return { lift = }")
    local wanted = ("%s: it waits for %s:1: "):format(files.mode.path, files.tuning.path)
    assert.matches(wanted, select(2, watches.mode:poll()), 1, true)
  end)

  it("take a key that moves from one mode to another", function()
    watch("other", mode("other", "lift"), watchMode)
    assert.same({ 1, "reloaded; reloaded" }, save({ mode = mode("own", "lift"), other = mode("other", "grip") }))
    assert.equal(2, hero.tuning.grip)
  end)

  it("hold back jump logic and another mode that read the key", function()
    local JUMP = "return setmetatable({ speed = function(c) return c.settings.%s end }, "
      .. "{ __index = require('characterController.movement.jump') })"
    local OTHER = "return { name = 'other', update = function(c) c:modeData('other').sum = c.settings.%s + 0 end }"
    watch("other", OTHER:format("grip"), watchMode)
    watch("jump", JUMP:format("grip"), function(path)
      return sim:watchJump(path)
    end)
    hero:setMode("other")
    local speed = require("characterController.movement.jump").speed
    local outcome =
      save({ mode = "return {", tuning = RENAMED.tuning, jump = JUMP:format("lift"), other = OTHER:format("lift") })
    assert.matches("^mode:1: .* %(this also holds back jump, other, tuning%)$", outcome[2])
    assert.same({ 2, 2 }, { outcome[1], speed(hero) })
    assert.same({ 30, "reloaded; reloaded; reloaded; reloaded" }, save({ mode = RENAMED.mode }))
    assert.equal(30, speed(hero))
  end)

  it("are not held back by a bad file that shares none", function()
    watch("other", mode("other", "drag"), watchMode)
    local outcome = save({ other = "return {", mode = RENAMED.mode, tuning = RENAMED.tuning })
    assert.equal(30, outcome[1])
    assert.matches("^other:1: [^;]*; reloaded; reloaded$", outcome[2])
  end)

  for bad, edit in pairs({
    mode = { tuning = "return { grip = 3 }" },
    tuning = { mode = mode("own", "grip", "lift") },
  }) do
    it("are not held back by a " .. bad .. " that was refused earlier, and of which they tell no more", function()
      assert.matches("^" .. bad .. ":1: ", save({ [bad] = "return { grip" })[2])
      assert.same({ 3, "reloaded" }, save(edit))
    end)
  end

  it("try a refused mode again when any other file changes", function()
    finally(function()
      package.loaded.gameHelper = nil
    end)
    local needsHelper = "assert(package.loaded.gameHelper, 'no helper') " .. mode("own", "grip", "lift")
    assert.same({ 2, "mode:1: no helper" }, save({ mode = needsHelper }))
    package.loaded.gameHelper = true
    assert.same({ 2, "" }, save({}))
    watch("other", mode("other"), watchMode)
    assert.same({ 3, "reloaded; reloaded" }, save({ other = mode("other", "drag") }))
  end)

  it("try a refused tuning again when the game adds the mode that it needs", function()
    assert.same({ 2, "tuning:1: sink: unknown key" }, save({ tuning = "return { grip = 5, sink = 1 }" }))
    sim:addMode(load(mode("gliding", "sink"))())
    assert.same({ 5, "reloaded" }, save({}))
  end)

  it("reach a recording as a change of tuning", function()
    local recorder = cc.Recording.record(sim)
    save({})
    save({ mode = mode("own", "grip") .. " -- edited", tuning = "return { grip = 5 }" })
    local function setup(into)
      into:addMode(dofile(files.mode.path))
    end
    local result = recorder:stop():replay({ setup = setup })
    assert.same({ 7 }, { result.sim:get(hero.id).position.x, result.difference })
  end)
end)
