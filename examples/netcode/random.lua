--- A seeded generator that gives the same numbers in every Lua, which `math.random` does not.

local MODULUS = 2147483647

---@param seed integer
---@return fun(): number next Gives a number between 0 and 1.
return function(seed)
  local state = seed % (MODULUS - 1) + 1
  local function nextNumber()
    state = state * 48271 % MODULUS
    return state / MODULUS
  end
  for _ = 1, 3 do
    nextNumber() -- Small seeds start with small numbers.
  end
  return nextNumber
end
