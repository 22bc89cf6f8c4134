import decode from 'heic-decode';

export interface HeicImage {
  width: number;
  height: number;
  /** Red, green, blue and opacity, upright. */
  pixels(): Promise<Uint8ClampedArray>;
}

/** The package's own types lack the sizes and `dispose`. */
type Opened = (Awaited<ReturnType<typeof decode.all>>[number] & { width: number; height: number })[] & {
  dispose(): void;
};

/** The pictures of a HEIC file, without their thumbnails. The build of libvips in sharp has no decoder for them. */
export async function heicImagesOf(bytes: Buffer): Promise<HeicImage[]> {
  const sizes = await withImages(bytes, (images) => images.map(({ width, height }) => ({ width, height })));
  return sizes.map((size, index) => ({
    ...size,
    pixels: () => withImages(bytes, async (images) => (await images[index]!.decode()).data),
  }));
}

/** The decoder's memory is not collected, so a file is open only for as long as it is worked on. */
async function withImages<Result>(bytes: Buffer, work: (images: Opened) => Result | Promise<Result>): Promise<Result> {
  const images = (await decode.all({ buffer: bytes })) as Opened;
  try {
    return await work(images);
  } finally {
    images.dispose();
  }
}
