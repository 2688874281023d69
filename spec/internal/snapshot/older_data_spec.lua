local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local SCENES = require("spec.fixtures.mode_scenes")
local Save = require("characterController.internal.snapshot.save")
local Scratch = require("spec.fixtures.scratch")

local vector = Character.vector

--- The keys that lead to each value in a table, at every depth.
local function pathsIn(data, above, paths)
  for key, value in pairs(data) do
    local path = { key = key, above = above, name = (above and above.name .. "." or "") .. key }
    paths[#paths + 1] = path
    if type(value) == "table" then
      pathsIn(value, path, paths)
    end
  end
  return paths
end

local function holderOf(data, path)
  return path.above and holderOf(data, path.above)[path.above.key] or data
end

describe("a snapshot that lacks one field of a built-in mode's data", function()
  for name, scene in pairs(SCENES) do
    it("plays on, from every tick of the scene of " .. name, function()
      local run = scene.course:run({ tuning = scene.tuning, position = scene.position })
      local sim, snapshots = run.sim, {}
      local stop = sim:afterTick(function()
        snapshots[#snapshots + 1] = sim:snapshot()
      end)
      run:play(scene.cues)
      stop()
      assert.is_true(#snapshots > 100)

      for tick, snapshot in ipairs(snapshots) do
        for _, path in ipairs(pathsIn(Save.open(snapshot).characters.hero.state.modeData, nil, {})) do
          local data = Save.open(snapshot)
          holderOf(data.characters.hero.state.modeData, path)[path.key] = nil
          local played, problem = pcall(function()
            sim:restore(Save.seal(data))
            sim:resimulate(3)
            run.hero:explain()
            sim:restore(sim:snapshot())
          end)
          -- A hold has a shape that every snapshot must keep, so part of one is refused by name.
          local refusedHold = path.name:find("heldAgainst.", 1, true) and tostring(problem):find(path.name, 1, true)
          assert(played or refusedHold, ("tick %d without %s: %s"):format(tick, path.name, tostring(problem)))
        end
      end
    end)
  end

  it("ends a dash that has lost its time", function()
    local run = Character.onPlain({ dash = {} }):tap("dash"):tick(2)
    local data = Save.open(run.sim:snapshot())
    data.characters.hero.state.modeData.dashing.left = nil
    run.sim:restore(Save.seal(data))
    assert.equal("dashing", run.hero.mode)
    assert.equal("grounded", run:tick().hero.mode)
  end)
end)

describe("a saved game", function()
  local function addMover(world, x, size)
    return world:add({ shape = "box", size = size, position = vector(x, 0, 0), motion = "kinematic" })
  end

  it("keeps a mode that a tuning file switches on, when the file is watched only after the restore", function()
    local file = Scratch.new("return { fly = {} }")
    finally(function()
      file:remove()
    end)
    local hero = Character.among({ Bodies.floor() }, { id = "hero" })
    hero:watchTuning(file.path)
    hero.input:press("fly")
    Character.wait(hero, 0.1)

    for watches, mode in pairs({ [true] = "flying", [false] = "grounded" }) do
      local sim = Character.among({ Bodies.floor() }, { id = "hero" }).sim
      sim:restore(hero.sim:snapshot())
      if watches then
        sim:get("hero"):watchTuning(file.path)
      end
      sim:resimulate(5)
      assert.equal(mode, sim:get("hero").mode)
    end
  end)

  for what, size in pairs({ ["another shape"] = vector(1, 3, 1), ["the same shape"] = vector(4, 1, 4) }) do
    it("leaves a body alone whose made-up id was another's, of " .. what, function()
      local old, new = Character.among({}).sim, Character.among({}).sim
      addMover(old.world, 10, vector(4, 1, 4))
      local door = addMover(new.world, -20, size)
      addMover(new.world, 10, vector(4, 1, 4))
      local before = new:hash()
      new:restore(old:snapshot())
      assert.same({ before, -20 }, { new:hash(), new.world:getTransform(door).x })
    end)
  end

  it("is taken when such a body has only been added in another place", function()
    local old, new = Character.among({}).sim, Character.among({}).sim
    addMover(old.world, 10, vector(4, 1, 4))
    local lift = addMover(new.world, 12, vector(4, 1, 4))
    new:restore(old:snapshot())
    assert.equal(10, new.world:getTransform(lift).x)
  end)
end)
