// Materials that steer the map compiler. None is drawn.

textures/common/caulk
{
	surfaceparm nodraw
	surfaceparm nomarks
}

textures/common/nodraw
{
	surfaceparm nodraw
	surfaceparm nonsolid
	surfaceparm trans
}

textures/common/clip
{
	surfaceparm nodraw
	surfaceparm playerclip
	surfaceparm trans
}

textures/common/botclip
{
	surfaceparm nodraw
	surfaceparm botclip
	surfaceparm trans
}

textures/common/weapclip
{
	surfaceparm nodraw
	surfaceparm nomarks
	surfaceparm trans
}

textures/common/trigger
{
	surfaceparm nodraw
}

textures/common/origin
{
	surfaceparm nodraw
	surfaceparm origin
}

textures/common/nodrop
{
	surfaceparm nodraw
	surfaceparm nodrop
	surfaceparm trans
}

textures/common/hint
{
	surfaceparm nodraw
	surfaceparm nonsolid
	surfaceparm hint
	surfaceparm trans
}

textures/common/skip
{
	surfaceparm nodraw
	surfaceparm nonsolid
	surfaceparm trans
}

textures/common/areaportal
{
	surfaceparm nodraw
	surfaceparm areaportal
	surfaceparm trans
}
