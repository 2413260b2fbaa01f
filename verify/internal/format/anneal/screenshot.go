package anneal

import (
	"bytes"
	"image/png"
)

// maxPixels bounds the screenshots that are decoded.
const maxPixels = 16 << 20

func screenshotFault(data []byte) string {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return "is not a PNG image"
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return ""
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return "is a damaged PNG image"
	}
	first := picture.At(0, 0)
	for y := range size.Height {
		for x := range size.Width {
			if picture.At(x, y) != first {
				return ""
			}
		}
	}
	return "is blank: it has one colour"
}
