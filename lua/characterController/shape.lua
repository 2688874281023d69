--- Shapes that bodies share. The functions are in C, and described in internal/meta/types.lua.
return require("characterController.native").Shape
