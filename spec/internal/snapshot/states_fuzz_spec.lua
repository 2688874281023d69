-- Damaged and forged states. SOAK_SEEDS makes the run longer.
local Data = require("characterController.internal.base.data")
local Mutate = require("spec.fuzz.mutate")
local Native = require("characterController.native")
local Random = require("spec.fuzz.random")
local Roamer = require("spec.fixtures.roamer")
local WORDS = require("characterController.internal.snapshot.words")

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 2)
local HEADER = 6

local function xor(a, b)
  local sum = 0
  for bit = 0, 7 do
    sum = sum + (math.floor(a / 2 ^ bit) + math.floor(b / 2 ^ bit)) % 2 * 2 ^ bit
  end
  return math.floor(sum)
end

--- Gives damaged bytes the checksum that a forger would.
local function reseal(bytes, base)
  local body, checksum = bytes:sub(HEADER + 1), ""
  local hash = Data.hash(body)
  for i = 1, 4 do
    local low, high = hash:sub(17 - 2 * i, 18 - 2 * i), hash:sub(9 - 2 * i, 10 - 2 * i)
    checksum = checksum .. string.char(xor(xor(tonumber(low, 16), tonumber(high, 16)), base and base:byte(2 + i) or 0))
  end
  return bytes:sub(1, 2) .. checksum .. body
end

local function flipBit(random, bytes)
  local at = random:integer(HEADER + 1, #bytes)
  return bytes:sub(1, at - 1) .. string.char(xor(bytes:byte(at), 2 ^ random:integer(0, 7))) .. bytes:sub(at + 1)
end

local function forgeBits(random, hero, base)
  base = random:chance(0.5) and base or nil
  local bytes = hero:saveState(base)
  assert.equal(bytes, reseal(bytes, base))
  return reseal((random:chance(0.7) and flipBit or Mutate.bytes)(random, bytes), base)
end

--- It may also take whole fields from an earlier state, so that they disagree with the rest.
local function forgeData(random, hero, base)
  local dt = hero.sim.dt
  local saved, earlier = Native.unpackState(hero:saveState(), nil, dt, WORDS), Native.unpackState(base, nil, dt, WORDS)
  for _ = 1, random:pick({ 0, 0, 3, 12 }) do
    local key = random:key(random:pick({ saved, earlier }).state)
    saved.state[key] = earlier.state[key]
  end
  return (Native.packState(Mutate.data(random, saved), nil, dt, WORDS))
end

--- Nothing if the character gets over its state within a few ticks.
local function lastingError(hero)
  local ticked, problem
  for _ = 1, 4 do
    ticked, problem = pcall(hero.sim.tick, hero.sim)
  end
  return not ticked and problem or nil
end

describe("a forged state", function()
  for name, forge in pairs({ bits = forgeBits, data = forgeData }) do
    it("is refused and changes nothing, or leaves a character that runs, with other " .. name, function()
      local accepted, refused = 0, 0
      for seed = 1, SEEDS do
        local hero, random, bases = Roamer.new(seed), Random.new(seed), {}
        for round = 1, 60 do
          bases[round] = hero:saveState()
          for _ = 1, 8 do
            Roamer.tick(hero, seed)
          end
          local snapshot, before = hero.sim:snapshot(), hero:saveState()
          for _ = 1, 4 do
            local base = random:pick(bases)
            local loaded, problem = pcall(hero.loadState, hero, forge(random, hero, base), base)
            local where = ("seed %d, round %d"):format(seed, round)
            if loaded then
              accepted = accepted + 1
              assert.is_nil(lastingError(hero), where)
              hero.sim:restore(snapshot)
            else
              refused = refused + 1
              assert.matches("^[^\n]-lua:%d+: bytes[:.]", problem)
            end
            assert(hero:saveState() == before, where)
          end
        end
      end
      assert.is_true(accepted > 50 and refused > 50)
    end)
  end
end)
