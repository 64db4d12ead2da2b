frostgun/flake
{
	cull none
	{
		map gfx/misc/flare
		blendFunc GL_SRC_ALPHA GL_ONE
		rgbGen const ( 0.5 0.9 1 )
		alphaGen vertex
	}
}
