/** S3 and compatible stores, on the AWS SDK. */
@NullMarked
package dev.serac.storage.s3.internal;

import org.jspecify.annotations.NullMarked;
