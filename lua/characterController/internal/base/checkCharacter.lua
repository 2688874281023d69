--- The check that a module's argument is a character.
local Check = require("characterController.internal.base.check")

---@param character any
---@return Character
return function(character)
  if type(character) ~= "table" or rawget(character, "sim") == nil or rawget(character, "state") == nil then
    Check.fail(Check.mismatch("character", "a character from sim:spawn", character))
  end
  return character
end
