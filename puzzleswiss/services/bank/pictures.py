"""An uploaded picture, drawn afresh: upright, small, and with nothing else that its file held."""

from base64 import b64decode, b64encode
from io import BytesIO

from PIL import Image, ImageOps

from puzzleswiss.messages import N_
from puzzleswiss.services.errors import FieldError

MAX_MEGABYTES = 20
MAX_MEGAPIXELS = 52
MAX_SIDE = 1000
MAX_STORED_BYTES = 100_000
THUMBNAIL_SIDE, THUMBNAIL_BYTES = 320, 12_000
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
TOO_LARGE = N_("This picture is too large. The limits are %(mb)d MB and %(pixels)d megapixels.")
UNREADABLE = N_("This file cannot be read as a picture. Choose a JPEG, PNG, GIF or WebP file.")


def data_url(upload: bytes) -> str:
    """Raises FieldError."""
    return _encoded(_decoded(upload), MAX_SIDE, MAX_STORED_BYTES)


def thumbnail(stored_url: str) -> str:
    """For a page that lists many."""
    stored = b64decode(stored_url.partition(",")[2])
    if len(stored) <= THUMBNAIL_BYTES:
        return stored_url
    return _encoded(Image.open(BytesIO(stored)), THUMBNAIL_SIDE, THUMBNAIL_BYTES, ("jpeg",))


def _encoded(
    picture: Image.Image, side: int, most_bytes: int, kinds: tuple[str, ...] = ("png", "jpeg")
) -> str:
    while True:
        picture.thumbnail((side, side))
        # A diagram stays sharp as a PNG. A photograph is only small enough as a JPEG.
        for kind in kinds:
            picture.save(stored := BytesIO(), kind, quality=75)
            if stored.tell() <= most_bytes:
                return f"data:image/{kind};base64,{b64encode(stored.getvalue()).decode()}"
        side = side * 4 // 5


def _decoded(upload: bytes) -> Image.Image:
    too_large = FieldError("picture", TOO_LARGE, mb=MAX_MEGABYTES, pixels=MAX_MEGAPIXELS)
    if len(upload) > MAX_MEGABYTES * 1_000_000:
        raise too_large
    try:
        file = Image.open(BytesIO(upload), formats=FORMATS)
        if file.width * file.height > MAX_MEGAPIXELS * 1_000_000:
            raise Image.DecompressionBombError
        file.draft(None, (MAX_SIDE, MAX_SIDE))
        picture = ImageOps.exif_transpose(file)
        if picture.mode == "I;16":  # converting would turn all but the darkest greys white
            picture = picture.point(lambda grey: grey / 256)
        picture = picture.convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except Exception as error:  # each decoder fails in ways of its own
        raise FieldError("picture", UNREADABLE) from error
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    fresh = Image.new("RGB", picture.size, "white")
    fresh.paste(picture, mask=picture)
    return fresh
