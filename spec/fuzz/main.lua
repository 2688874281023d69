-- ./dev lua spec/fuzz/main.lua TARGET [SECONDS] [FIRST_SEED] [--trace], from the project's root.
package.path = "./?/init.lua;" .. package.path -- LuaJIT does not look there by itself.
local Fuzz = require("spec.fuzz")

local tracing = arg[#arg] == "--trace" and table.remove(arg)
local target, seconds, first = arg[1], tonumber(arg[2] or 60), tonumber(arg[3] or 1)
if not (Fuzz.targets[target] and seconds and first) then
  local names = {}
  for name in pairs(Fuzz.targets) do
    names[#names + 1] = name
  end
  table.sort(names)
  io.stderr:write(("Usage: main.lua %s [SECONDS] [FIRST_SEED] [--trace]\n"):format(table.concat(names, "|")))
  os.exit(2)
end

local function trace(seed, name)
  io.stderr:write(("seed %d, %s\n"):format(seed, name))
end

local seed, accepted, refused, faults, start = first, 0, 0, 0, os.time()
repeat
  local report = Fuzz.run(target, seed, 1, tracing and trace)
  for _, fault in ipairs(report.faults) do
    print(fault)
  end
  seed, faults = seed + 1, faults + #report.faults
  accepted, refused = accepted + report.accepted, refused + report.refused
until os.time() - start >= seconds
print(
  ("%s, seeds %d to %d: %d accepted, %d refused, %d faults"):format(target, first, seed - 1, accepted, refused, faults)
)
os.exit(faults == 0, true)
